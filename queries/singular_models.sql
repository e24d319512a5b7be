-- How many classes are smooth among the positive definite matrices, and how many are singular?
SELECT nodes, status, reason, count(*) AS classes, count(tangent_cone) AS with_tangent_cone
FROM classes
JOIN singularities USING (class_id)
GROUP BY ALL
ORDER BY ALL;
