-- name: lock_jobs
SELECT pg_advisory_xact_lock('sim.jobs'::regclass::bigint)

-- name: submit
WITH job AS (
    INSERT INTO sim.jobs (id, request_hash, request, orders, rounds_total)
    SELECT %(id)s, %(hash)s, %(request)s::json, %(orders)s::json[], %(rounds)s
    WHERE (SELECT count(*) FROM sim.jobs WHERE finished_at IS NULL) < %(most_unfinished)s
    ON CONFLICT (id) DO NOTHING RETURNING number, cardinality(orders) AS runs
)
INSERT INTO sim.pieces (job, run, kind)
SELECT number, run, kind
FROM job, generate_series(0, runs - 1) run, unnest('{plan,analysis}'::sim.kind[]) kind
RETURNING job, run, kind::text, chunk

-- name: request_hash
SELECT request_hash FROM sim.jobs WHERE id = %(id)s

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

-- name: begin
-- No row if the piece is stored or its job has ended, and no `attempts` if it is running. Each
-- attempt is given twice as long as the last, which lets a slow machine finish in the end.
WITH piece AS (
    SELECT job, run, kind, chunk FROM sim.pieces WHERE output IS NULL
    AND (job, run, kind, chunk) = (%(job)s, %(run)s, %(kind)s::sim.kind, %(chunk)s)
), begun AS (
    UPDATE sim.pieces SET attempts = attempts + 1, running_until = now() + %(lease)s * 2 ^ attempts
    WHERE (job, run, kind, chunk) = (TABLE piece) AND running_until < now()
    RETURNING attempts, set_config('synchronous_commit', 'off', true)
)
SELECT id, status, orders[run + 1] AS "order", cardinality(orders) AS runs,
       (SELECT attempts FROM begun),
       (SELECT output FROM sim.pieces
        WHERE (job, run, kind, chunk) = (piece.job, piece.run, 'plan', 0)) AS plan
FROM piece JOIN sim.jobs ON number = job

-- name: mark_running
UPDATE sim.jobs SET status = 'running', started_at = now() WHERE id = %(id)s AND status = 'queued'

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

-- name: unstored
SELECT job, run, kind::text, chunk FROM sim.pieces
WHERE (job, run, kind) = (%(job)s, %(run)s, %(kind)s::sim.kind) AND output IS NULL
  AND chunk >= %(first)s AND chunk < %(first)s + %(count)s
ORDER BY chunk

-- name: lost
SELECT piece.* FROM sim.jobs, LATERAL (
    SELECT job, run, kind::text, chunk FROM sim.pieces p
    WHERE job = number AND output IS NULL AND running_until < now()
    ORDER BY run, p.kind, chunk LIMIT %(count)s
) piece
WHERE finished_at IS NULL AND progressed_at < now() - interval '1 second'

-- name: backlog
SELECT coalesce(extract(epoch FROM now() - min(progressed_at)), 0)::float8 AS stalled_seconds,
       coalesce(sum(rounds_total - rounds_done), 0)::float8 AS rounds_left
FROM sim.jobs WHERE finished_at IS NULL

-- name: jobs_by_status
SELECT status, count(*) FROM sim.jobs GROUP BY status
