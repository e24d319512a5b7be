-- How many of the graphs of degree 1 does each criterion identify?
WITH verdicts AS (
    UNPIVOT (SELECT acyclic, criteria.* FROM criteria JOIN graphs USING (id) WHERE degree = 1)
    ON COLUMNS(lambda name: name NOT IN ('id', 'nodes', 'acyclic') AND NOT ends_with(name, '_missed'))
    INTO NAME criterion VALUE identified
)
SELECT
    nodes,
    acyclic,
    criterion,
    count(*) AS degree_one,
    count(*) FILTER (identified) AS identified,
    round(100 * avg(identified::INTEGER), 2) AS percent
FROM verdicts
WHERE nodes >= 3
GROUP BY nodes, acyclic, criterion
ORDER BY nodes, acyclic DESC, identified, criterion;
