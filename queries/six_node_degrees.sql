-- Which degrees above 1 occur on 6 nodes, how often, and what is the sparsest graph of each?
WITH sparsest AS (
    SELECT degree, count(*) AS graphs, min_by(id, (num_directed + num_bidirected, id)) AS id
    FROM six_node_inconclusive
    WHERE degree > 1
    GROUP BY degree
)
SELECT sparsest.degree, graphs, id, edges
FROM sparsest JOIN six_node_inconclusive USING (id)
ORDER BY 1;
