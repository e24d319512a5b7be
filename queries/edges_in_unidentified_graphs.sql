-- In graphs that are not identifiable as a whole, how many single coefficients still take finitely many values?
-- Grouping the stored strings first spares expanding 90 million rows of `parameters`.
WITH patterns AS (
    SELECT nodes, coefficients, count(*) AS graphs
    FROM parameter_degrees JOIN graphs USING (id)
    WHERE NOT finite_to_one
    GROUP BY ALL
), marks AS (
    SELECT nodes, graphs, ascii(mark) - 48 AS degree, count(*) AS edges, coefficients
    FROM patterns, unnest(string_split(coefficients, '')) AS marks(mark)
    GROUP BY ALL
)
SELECT nodes, degree, sum(edges * graphs) AS edges, sum(graphs) AS graphs
FROM marks
WHERE degree > 0
GROUP BY nodes, degree
ORDER BY ALL;
