-- How many mixed graphs, acyclic graphs, digraphs and DAGs are there of each size, up to isomorphism?
SELECT
    nodes,
    population,
    sum(graphs) AS graphs,
    sum(graphs) FILTER (acyclic) AS acyclic,
    sum(graphs) FILTER (num_bidirected = 0) AS digraphs,
    sum(graphs) FILTER (acyclic AND num_bidirected = 0) AS dags,
    sum(labelled_graphs) AS labelled
FROM summary
GROUP BY ALL
ORDER BY nodes;
