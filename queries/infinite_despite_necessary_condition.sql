-- Which graphs pass the necessary half-trek condition and are infinite-to-one all the same, smallest first?
SELECT id, nodes, num_directed + num_bidirected AS num_edges, acyclic, edges
FROM graphs
WHERE htc = 'inconclusive' AND NOT finite_to_one
ORDER BY nodes, num_edges, id;
