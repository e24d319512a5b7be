-- For which classes is the ideal, or the kind of constraint that explains it, not fully known?
SELECT class_id, nodes, representative_edges, degrees_of_freedom, status, explained_by
FROM classes
JOIN constraints USING (class_id)
JOIN ideals USING (class_id)
JOIN explanations USING (class_id)
WHERE status <> 'complete' OR explained_by IS NULL OR list_count(generator_kinds) < len(generator_kinds)
ORDER BY class_id;
