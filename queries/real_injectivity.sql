-- Is some graph of degree 2 or more generically injective over the reals?
-- Only an unwitnessed graph of odd degree can be.
SELECT
    nodes,
    degree,
    count(*) AS graphs,
    count(*) FILTER (witnessed) AS witnessed,
    count(*) FILTER (NOT witnessed) AS candidates,
    list_sort(list_distinct(flatten(list(real_counts)))) AS real_counts_seen
FROM graphs JOIN real_solutions USING (id)
WHERE degree > 1
GROUP BY nodes, degree
ORDER BY nodes, degree;
