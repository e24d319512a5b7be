-- At each size, how many graphs have an odd degree above 1, and how many of those are still undecided over the reals?
SELECT
    nodes,
    population,
    sum(graphs) AS odd_degree,
    sum(graphs) FILTER (NOT generically_identifiable) AS witnessed,
    coalesce(sum(graphs) FILTER (generically_identifiable IS NULL), 0) AS undecided
FROM summary
WHERE degree > 1 AND degree % 2 = 1
GROUP BY ALL
ORDER BY nodes;
