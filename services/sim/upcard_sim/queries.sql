-- name: submit
SELECT sim.submit(
    %(id)s, %(request)s::json, %(orders)s::json[], %(rounds)s::bigint, %(most_unfinished)s::integer
) AS accepted

-- name: job
SELECT number, id, status, request, rounds_total, rounds_done, rtp, error,
       created_at, started_at, finished_at, result
FROM sim.jobs WHERE id = %(id)s

-- name: jobs
SELECT number, id, status, request, rounds_total, rounds_done, rtp, error,
       created_at, started_at, finished_at
FROM sim.jobs
WHERE number < coalesce(%(cursor)s::bigint, 9223372036854775807)
  AND status = coalesce(%(status)s, status)
ORDER BY number DESC LIMIT %(limit)s + 1

-- name: finish
SELECT sim.finish(%(id)s, %(status)s, %(result)s::json, %(rtp)s::float8, %(error)s)

-- name: claim
SELECT job, run, kind::text, chunk, attempts FROM sim.claim(%(lease)s)

-- name: brief
SELECT id, orders[%(run)s + 1] AS "order", cardinality(orders) AS runs,
       (SELECT output FROM sim.pieces
        WHERE (job, run, kind, chunk) = (%(job)s, %(run)s, 'plan', 0)) AS plan
FROM sim.jobs WHERE number = %(job)s

-- name: store
SELECT sim.store(
    %(job)s::bigint, %(run)s::integer, %(kind)s::sim.kind, %(chunk)s::integer,
    %(output)s::json, %(rounds)s::bigint, %(took)s, %(new_chunks)s::integer
) AS stored

-- name: runs
-- A run's time is that during which at least one of its chunks was being played.
SELECT plan.run, orders[plan.run + 1] AS "order", plan.output AS plan, analysis.output AS analysis,
       (SELECT extract(epoch FROM sum(upper(span) - lower(span)))::float8
        FROM unnest((SELECT range_agg(played) FROM sim.pieces
                     WHERE (job, run, kind) = (plan.job, plan.run, 'chunk'))) span) AS seconds
FROM sim.jobs
JOIN sim.pieces plan ON (plan.job, plan.kind) = (number, 'plan')
JOIN sim.pieces analysis ON (analysis.job, analysis.run, analysis.kind) = (number, plan.run, 'analysis')
WHERE number = %(job)s ORDER BY plan.run

-- name: tallies
SELECT output FROM sim.pieces
WHERE (job, run, kind) = (%(job)s, %(run)s, 'chunk') AND chunk >= %(first)s AND chunk < %(end)s
ORDER BY chunk

-- name: free_pieces
SELECT count(*) FROM (
    SELECT FROM sim.pieces WHERE output IS NULL AND leased_until < now() LIMIT %(most)s
) free

-- name: is_unfinished
SELECT FROM sim.jobs WHERE number = %(job)s AND finished_at IS NULL

-- name: backlog
SELECT coalesce(extract(epoch FROM now() - min(progressed_at)), 0)::float8 AS stalled_seconds,
       coalesce(sum(rounds_total - rounds_done), 0)::float8 AS rounds_left
FROM sim.jobs WHERE finished_at IS NULL

-- name: jobs_by_status
SELECT status, count(*) FROM sim.jobs GROUP BY status
