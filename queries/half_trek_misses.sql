-- Which graphs are identifiable although the half-trek criterion cannot tell, smallest first?
SELECT id, nodes, num_directed + num_bidirected AS num_edges, acyclic, edges
FROM graphs
WHERE htc = 'inconclusive' AND degree = 1
ORDER BY nodes, num_edges, id;
