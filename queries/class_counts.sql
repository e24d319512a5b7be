-- How many algebraic equivalence classes are there of each size, up to relabelling and labelled?
SELECT
    nodes,
    count(*) AS classes,
    count(*) FILTER (has_acyclic) AS with_acyclic,
    sum(labelled_classes) AS labelled,
    sum(labelled_classes) FILTER (has_acyclic) AS labelled_with_acyclic,
    sum(labelled_classes) FILTER (has_dag) AS labelled_with_dag
FROM classes
GROUP BY nodes
ORDER BY nodes;
