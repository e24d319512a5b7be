-- Which classes have no member that is generically identifiable?
SELECT class_id, classes.nodes, representative_edges, has_acyclic, least_degree, undecided_members
FROM classes
JOIN constraints USING (class_id)
JOIN (
    SELECT class_id, min(degree) AS least_degree, count(*) - count(generically_identifiable) AS undecided_members
    FROM graphs
    GROUP BY class_id
    HAVING count(*) FILTER (generically_identifiable) = 0
) USING (class_id)
ORDER BY class_id;
