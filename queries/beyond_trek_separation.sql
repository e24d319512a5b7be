-- Which classes have constraints that no vanishing minors explain?
SELECT class_id, nodes, representative_edges, degrees_of_freedom, minor_rank, explained_by
FROM classes JOIN constraints USING (class_id) JOIN explanations USING (class_id)
WHERE explained_by IN ('verma', 'other') OR minor_rank < degrees_of_freedom
ORDER BY class_id;
