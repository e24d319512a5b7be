-- In graphs that are not identifiable as a whole, how many single coefficients still take finitely many values?
SELECT nodes, degree, count(*) AS edges, count(DISTINCT id) AS graphs
FROM parameters
WHERE finite AND id IN (SELECT id FROM parameter_degrees WHERE contains(coefficients, '0') AND trim(coefficients, '0') != '')
GROUP BY ALL
ORDER BY ALL;
