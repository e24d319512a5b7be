-- How many graphs of each size have each degree of identifiability?
SELECT nodes, acyclic, degree, sum(graphs) AS graphs, min(example) AS example
FROM summary
WHERE finite_to_one
GROUP BY ALL
ORDER BY nodes, acyclic DESC, degree;
