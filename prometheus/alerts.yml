# Alerts for /admin/metrics. Every API process reports the same shared state, hence `max`.
# The three ages suit the default POLL_SECONDS, WORK_POLL_SECONDS and REINDEX_CRON.
groups:
  - name: content-api
    rules:
      - alert: ContentApiUnwatched
        expr: absent(content_api_problems)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No API process is being scraped.
          description: Check that one is running, and that Prometheus sends its ADMIN_TOKEN.

      - alert: ContentApiStopped
        expr: max by (job, kind) (content_api_problem{kind=~"store|writes|queue|no-worker|paused"}) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: 'Publishes are not being indexed ({{ $labels.kind }}).'
          description: /admin has the cause, and what to do.

      - alert: ContentApiInTrouble
        expr: max by (job, kind) (content_api_problem{kind!~"store|writes|queue|no-worker|paused"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'A problem has not cleared by itself ({{ $labels.kind }}).'
          description: /admin has the cause, and what to do.

      - alert: ContentApiPollIsOld
        expr: max by (job) (content_api_last_good_poll_age_seconds) > 600
        labels: { severity: warning }
        annotations:
          summary: No poll has succeeded for 10 minutes, so a missed publish may stay missed.

      - alert: ContentApiSweepIsOld
        expr: max by (job) (content_api_last_good_sweep_age_seconds) > 3600
        labels: { severity: warning }
        annotations:
          summary: No Catalogue poll has succeeded for an hour, so previews may be stale.

      - alert: ContentApiFullRunIsOld
        expr: max by (job) (content_api_last_good_full_run_age_seconds) > 100000
        labels: { severity: warning }
        annotations:
          summary: No reindex has succeeded for over a day.

      # Each API process repeats each worker's counts, which leaves the share as it is.
      - alert: ContentApiIsSlow
        expr: |
          sum by (job) (rate(content_api_event_to_index_seconds_bucket{le=~"2|2.0"}[30m]))
            / sum by (job) (rate(content_api_event_to_index_seconds_count[30m])) < 0.5
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Most publishes take over 2 s to be indexed. Workers or sources are slow.
