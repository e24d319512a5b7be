-- What is the smallest graph of each degree of identifiability, with cycles and without?
WITH smallest AS (
    SELECT degree, acyclic, count(*) AS graphs, min_by(id, (nodes, num_directed + num_bidirected, id)) AS id
    FROM graphs
    WHERE degree IS NOT NULL
    GROUP BY ALL
)
SELECT smallest.degree, smallest.acyclic, smallest.graphs, id, nodes, edges
FROM smallest JOIN (SELECT id, nodes, edges FROM graphs WHERE id IN (SELECT id FROM smallest)) USING (id)
ORDER BY 1, 2 DESC;
