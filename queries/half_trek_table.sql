-- What does the half-trek criterion decide among graphs with at most C(n,2) edges, and what is true of the rest?
SELECT
    nodes,
    acyclic,
    sum(graphs) AS total,
    sum(graphs * (htc = 'identifiable')::INTEGER) AS htc_identifiable,
    sum(graphs * (htc = 'infinite')::INTEGER) AS htc_infinite,
    coalesce(sum(graphs) FILTER (htc = 'inconclusive' AND degree = 1), 0) AS inconclusive_degree_1,
    coalesce(sum(graphs) FILTER (htc = 'inconclusive' AND degree > 1), 0) AS inconclusive_higher_degree,
    coalesce(sum(graphs) FILTER (htc = 'inconclusive' AND NOT finite_to_one), 0) AS inconclusive_infinite
FROM summary
WHERE num_directed + num_bidirected <= nodes * (nodes - 1) / 2
GROUP BY ALL
ORDER BY nodes, acyclic DESC;
