-- Of the edges of degree 1 in graphs with at most C(n,2) edges, how many does each criterion identify?
-- Counting the stored marks and bits spares expanding `criteria_edges`.
WITH marks AS (
    SELECT id, length(coefficients) - length(replace(coefficients, '1', '')) AS degree_one
    FROM parameter_degrees SEMI JOIN criteria USING (id)
), totals AS (
    SELECT nodes, acyclic, sum(degree_one) AS degree_one, sum(num_directed - bit_count(COLUMNS('(.*)_missed'))) AS '\1'
    FROM graphs JOIN criteria USING (id, nodes) JOIN marks USING (id)
    WHERE nodes >= 3 AND num_directed + num_bidirected <= nodes * (nodes - 1) / 2
    GROUP BY nodes, acyclic
)
SELECT nodes, acyclic, criterion, degree_one, identified, round(100 * identified / degree_one, 2) AS percent
FROM totals UNPIVOT (identified FOR criterion IN (COLUMNS(* EXCLUDE (nodes, acyclic, degree_one))))
ORDER BY nodes, acyclic DESC, identified, criterion;
