-- Which classes have constraints that neither minors nor Verma-type constraints explain?
SELECT class_id, nodes, representative_edges, has_acyclic, degrees_of_freedom, verma_rank
FROM classes JOIN constraints USING (class_id) JOIN explanations USING (class_id)
WHERE explained_by = 'other'
ORDER BY class_id;
