-- Which are the smallest graphs of degree 1, acyclic and cyclic, that all the criteria together miss?
WITH smallest AS (
    SELECT id
    FROM criteria JOIN graphs USING (id, nodes)
    WHERE degree = 1 AND NOT combined
    QUALIFY rank() OVER (PARTITION BY acyclic ORDER BY nodes, num_directed + num_bidirected) = 1
)
SELECT id, nodes, acyclic, num_directed + num_bidirected AS num_edges, edges
FROM graphs SEMI JOIN smallest USING (id)
ORDER BY acyclic DESC, id DESC;
