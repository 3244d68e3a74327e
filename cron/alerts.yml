# Prometheus alert rules for reports/metrics.prom. Name this file under rule_files.
groups:
  - name: rouse
    rules:
      - alert: RouseTickStale
        expr: time() - rouse_last_sweep_timestamp_seconds > 600
        labels:
          severity: critical
        annotations:
          summary: "rouse on {{ $labels.instance }} has not ticked for 10 minutes. Run rouse doctor."

      - alert: RouseOutboxOld
        expr: rouse_outbox_messages > 0 and time() - rouse_outbox_oldest_timestamp_seconds > 1800
        labels:
          severity: warning
        annotations:
          summary: "A message on {{ $labels.instance }} has been unsent for 30 minutes. Run rouse outbox."

      - alert: RouseGaveUp
        expr: rouse_needs_owner{kind="gave-up"} > 0
        labels:
          severity: warning
        annotations:
          summary: "rouse on {{ $labels.instance }} gave up resuming a session. Run rouse status."
