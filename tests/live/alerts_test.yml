# For `promtool test rules`. Times count from 0.
rule_files: [../../cron/alerts.yml]
tests:
  - name: all is well for an hour, and then everything goes wrong
    interval: 1m
    input_series:
      - {series: 'rouse_last_sweep_timestamp_seconds{instance="box"}', values: 0+60x60 3600x60}
      - {series: 'rouse_outbox_messages{instance="box"}', values: 0x60 1x60}
      - {series: 'rouse_outbox_oldest_timestamp_seconds{instance="box"}', values: 0x60 3600x60}
      - {series: 'rouse_needs_owner{instance="box",kind="gave-up"}', values: 0x100 1x20}
      - {series: 'rouse_needs_owner{instance="box",kind="held"}', values: 1x120}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 69m, exp_samples: []}
      - expr: count by (alertname) (ALERTS)
        eval_time: 72m
        exp_samples:
          - {labels: '{alertname="RouseTickStale"}', value: 1}
      - expr: count by (alertname) (ALERTS)
        eval_time: 110m
        exp_samples:
          - {labels: '{alertname="RouseTickStale"}', value: 1}
          - {labels: '{alertname="RouseOutboxOld"}', value: 1}
          - {labels: '{alertname="RouseGaveUp"}', value: 1}
