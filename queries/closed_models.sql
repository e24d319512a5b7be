-- How many models are known to be closed, so that the likelihood attains its maximum, and how many known not to be?
SELECT nodes, closed, closed_reason, count(*) AS graphs, min(id) AS example
FROM existence
GROUP BY ALL
ORDER BY nodes, closed DESC, closed_reason;
