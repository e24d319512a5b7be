-- Which Markov equivalence classes hold graphs with different vanishing ideals?
-- `ideals` counts them within one labelled Markov class; each row is one of them, up to relabelling.
SELECT markov_class_id, classes.nodes, markov_classes.ideals, class_id, dimension, representative_edges,
    markov_permutation
FROM markov_classes
JOIN class_properties USING (markov_class_id)
JOIN classes USING (class_id)
JOIN constraints USING (class_id)
WHERE markov_classes.ideals > 1
ORDER BY markov_class_id, dimension DESC, class_id;
