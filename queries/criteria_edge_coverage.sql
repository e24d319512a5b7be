-- Of the edges of degree 1 in graphs with at most C(n,2) edges, how many does each criterion identify?
WITH verdicts AS (
    UNPIVOT (FROM criteria_edges JOIN (SELECT id, acyclic FROM graphs) USING (id) WHERE degree = 1)
    ON COLUMNS(* EXCLUDE (id, nodes, acyclic, tail, head, degree))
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
