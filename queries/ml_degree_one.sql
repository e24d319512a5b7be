-- Is there a model with a rational maximum likelihood estimate that is not equivalent to a DAG?
SELECT nodes, count(*) AS classes_of_degree_one, count(*) FILTER (NOT has_dag) AS without_dag,
    min(class_id) FILTER (NOT has_dag) AS example
FROM classes JOIN likelihood USING (class_id)
WHERE ml_degree = 1
GROUP BY nodes
ORDER BY nodes;
