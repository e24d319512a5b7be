-- Which models can only be drawn with a directed cycle?
SELECT class_id, nodes, representative_edges, dimension, members, has_degree_one
FROM classes JOIN constraints USING (class_id) JOIN class_properties USING (class_id)
WHERE NOT has_acyclic
ORDER BY class_id;
