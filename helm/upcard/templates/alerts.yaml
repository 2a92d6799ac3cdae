{{- with .Values.monitoring.alerts }}
{{- if .enabled }}
{{- $file := $.Files.Get "files/alerts.yaml" | replace `job=~"upcard-.+"` (include "upcard.series" $) | fromYaml }}
{{- $disabled := $.Values.reconciliation.enabled | ternary list (list "UpcardReconciliationOverdue") | concat .disabled }}
{{- $rules := list }}
{{- $names := list }}
{{- range (first $file.groups).rules }}
{{- $names = append $names .alert }}
{{- if not (has .alert $disabled) }}
{{- $_ := merge .labels (dict "namespace" $.Release.Namespace "release" $.Release.Name) }}
{{- $rules = append $rules . }}
{{- end }}
{{- end }}
{{- range $disabled }}
{{- if not (has . $names) }}
{{- fail (printf "monitoring.alerts.disabled: there is no alert %s. There are: %s" . (join ", " $names)) }}
{{- end }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- merge (include "upcard.metadata" (list $ "alerts") | fromYaml) (pick . "labels") | toYaml | nindent 2 }}
spec:
  groups:
    - name: upcard
      rules:
        {{- toYaml $rules | nindent 8 }}
{{- end }}
{{- end }}
