rule_files: [../../prometheus/alerts.yml]

tests:
  - name: a healthy deployment raises nothing
    interval: 1m
    input_series:
      - { series: 'content_api_problems{job="api"}', values: 0x60 }
      - { series: 'content_api_problem{job="api",kind="store"}', values: 0x60 }
      - { series: 'content_api_problem{job="api",kind="failures"}', values: 0x10 1x5 0x45 }
      - { series: 'content_api_last_good_poll_age_seconds{job="api"}', values: 30x60 }
      - { series: 'content_api_last_good_sweep_age_seconds{job="api"}', values: 900x60 }
      - { series: 'content_api_last_good_full_run_age_seconds{job="api"}', values: 86400x60 }
      - { series: 'content_api_event_to_index_seconds_bucket{job="api",le="2"}', values: 0+9x60 }
      - { series: 'content_api_event_to_index_seconds_count{job="api"}', values: 0+10x60 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 1h, exp_samples: [] }

  - name: nothing is scraped
    interval: 1m
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: [{ labels: '{alertname="ContentApiUnwatched"}', value: 1 }]

  - name: two API processes raise one alert for a problem, until it clears
    interval: 1m
    input_series:
      - { series: 'content_api_problem{job="api",instance="a",kind="no-worker"}', values: 1x5 0x5 }
      - { series: 'content_api_problem{job="api",instance="b",kind="no-worker"}', values: 1x5 0x5 }
      - { series: 'content_api_problem{job="api",instance="a",kind="failures"}', values: 1x20 }
    alert_rule_test:
      - alertname: ContentApiStopped
        eval_time: 3m
        exp_alerts:
          - exp_labels: { job: api, kind: no-worker, severity: critical }
            exp_annotations:
              summary: Publishes are not being indexed (no-worker).
              description: /admin has the cause, and what to do.
      - { alertname: ContentApiStopped, eval_time: 7m, exp_alerts: [] }
      - { alertname: ContentApiInTrouble, eval_time: 14m, exp_alerts: [] }
      - alertname: ContentApiInTrouble
        eval_time: 16m
        exp_alerts:
          - exp_labels: { job: api, kind: failures, severity: warning }
            exp_annotations:
              summary: A problem has not cleared by itself (failures).
              description: /admin has the cause, and what to do.

  - name: a deployment that never worked, whose ages count from its start
    interval: 1m
    input_series:
      - { series: 'content_api_problems{job="api"}', values: 1x1700 }
      - { series: 'content_api_last_good_poll_age_seconds{job="api"}', values: 0+60x1700 }
      - { series: 'content_api_last_good_sweep_age_seconds{job="api"}', values: 0+60x1700 }
      - { series: 'content_api_last_good_full_run_age_seconds{job="api"}', values: 0+60x1700 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 12m
        exp_samples: [{ labels: '{alertname="ContentApiPollIsOld"}', value: 1 }]
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 28h
        exp_samples:
          - { labels: '{alertname="ContentApiPollIsOld"}', value: 1 }
          - { labels: '{alertname="ContentApiSweepIsOld"}', value: 1 }
          - { labels: '{alertname="ContentApiFullRunIsOld"}', value: 1 }

  - name: most publishes are slow
    interval: 1m
    input_series:
      - { series: 'content_api_problems{job="api"}', values: 0x30 }
      - { series: 'content_api_event_to_index_seconds_bucket{job="api",le="2"}', values: 0+1x30 }
      - { series: 'content_api_event_to_index_seconds_count{job="api"}', values: 0+10x30 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{alertname="ContentApiIsSlow"}', value: 1 }]
