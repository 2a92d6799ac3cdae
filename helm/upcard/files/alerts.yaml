# A plain Prometheus rule file. docs/monitoring.md says what to do about each alert.
# Every replica reports the gauges that are read from the database, so they are taken with max().
groups:
  - name: upcard
    rules:
      - alert: UpcardRoundsUnsettled
        expr: max(upcard_oldest_unsettled_seconds{job=~"upcard-.+"}) > 120
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A round has waited {{ $value | humanizeDuration }} to be settled.

      - alert: UpcardReconciliationDifference
        expr: max(upcard_reconciliation_differences{job=~"upcard-.+"}) > 0
        labels: {severity: critical}
        annotations:
          summary: "Differences between the wallet, the rounds and history: {{ $value }}."

      # Before the first reconciliation there is no age, so the platform's own stands in for it.
      - alert: UpcardReconciliationOverdue
        expr: |
          max(upcard_reconciliation_age_seconds{job=~"upcard-.+"}) > 26 * 3600
          or (
            max(upcard_unsettled_rounds{job=~"upcard-.+"})
            and max(upcard_unsettled_rounds{job=~"upcard-.+"} offset 26h)
            unless max(upcard_reconciliation_age_seconds{job=~"upcard-.+"})
          )
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: No reconciliation has finished for over 26 hours.

      - alert: UpcardHistoryLagging
        expr: max(upcard_history_lag_seconds{job=~"upcard-.+"}) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: History is {{ $value | humanizeDuration }} behind play.

      - alert: UpcardHistoryRejectedRecords
        expr: max(upcard_history_rejected_records{job=~"upcard-.+"}) > 0
        labels: {severity: warning}
        annotations:
          summary: "Records that history has rejected: {{ $value }}."

      - alert: UpcardRtpAboveBand
        expr: max by (table, currency, rules_hash) (upcard_rtp_alarm{job=~"upcard-.+"}) == 1
        labels: {severity: critical}
        annotations:
          summary: Table {{ $labels.table }} has paid more {{ $labels.currency }} than luck explains.

      # Probes and scrapes are left out, since they would hide the errors of a quiet service.
      - alert: UpcardErrorRate
        expr: |
          sum by (component) (rate(upcard_http_requests_total{job=~"upcard-.+", route!~"/healthz|/readyz|/metrics", status=~"5.."}[5m]))
          /
          sum by (component) (rate(upcard_http_requests_total{job=~"upcard-.+", route!~"/healthz|/readyz|/metrics"}[5m]))
          > 0.02
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The {{ $labels.component }} service fails {{ $value | humanizePercentage }} of its requests.

      - alert: UpcardSimulationsStalled
        expr: max(upcard_simulation_stalled_seconds{job=~"upcard-.+"}) > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A simulation has made no progress for {{ $value | humanizeDuration }}.

      - alert: UpcardPluginFaults
        expr: |
          sum by (game) (increase(upcard_plugin_faults_total{job=~"upcard-.+", stage="play"}[15m])) > 0
          or sum by (game) (upcard_plugin_faults_total{job=~"upcard-.+", stage!="play"}) > 0
        labels: {severity: warning}
        annotations:
          summary: The game {{ $labels.game }} has failed to load or to play.

      - alert: UpcardServiceDown
        expr: max by (job) (up{job=~"upcard-.+"}) == 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: No replica of {{ $labels.job }} answers Prometheus.

      # Without the database its gauges are absent, which would silence the alerts that read them.
      - alert: UpcardDatabaseUnreachable
        expr: |
          count(upcard_http_requests_total{job=~"upcard-.+", component="game"})
          unless count(upcard_unsettled_rounds{job=~"upcard-.+"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of the game service can read the database.
