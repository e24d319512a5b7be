-- Which classes have constraints that conditional independence does not explain?
SELECT class_id, nodes, representative_edges, degrees_of_freedom, independence_rank, explained_by
FROM classes JOIN constraints USING (class_id) JOIN explanations USING (class_id)
WHERE explained_by IN ('minor', 'verma', 'other') OR independence_rank < degrees_of_freedom
ORDER BY class_id;
