-- For how many classes of each size is the ML degree known, by which method, and how large does it get?
SELECT nodes, has_acyclic, coalesce(method, 'not computed') AS method, count(*) AS classes, max(lower_bound) AS largest
FROM classes LEFT JOIN likelihood USING (class_id)
GROUP BY ALL
ORDER BY nodes, has_acyclic DESC, method;
