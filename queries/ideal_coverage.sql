-- How many classes have a complete ideal, and how large do its generators get?
SELECT nodes, has_acyclic, count(*) AS classes, count(terms) AS complete,
       max(len(terms)) AS most_generators, max(list_max(degrees)) AS highest_degree, max(list_max(terms)) AS most_terms
FROM classes
JOIN ideals USING (class_id)
GROUP BY ALL
ORDER BY nodes, has_acyclic DESC;
