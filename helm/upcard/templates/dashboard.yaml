{{- with .Values.monitoring.dashboard }}
{{- if .enabled }}
{{- $series := include "upcard.series" $ | replace `"` `\"` }}
{{- $dashboard := $.Files.Get "files/dashboard.json" | replace `job=~\"upcard-.+\"` $series | mustFromJson }}
{{- /* One Grafana may show several releases. */}}
{{- $release := printf "%s/%s" $.Release.Namespace $.Release.Name }}
{{- $_ := set $dashboard "title" (printf "Upcard (%s)" $release) }}
{{- $_ := set $dashboard "uid" (sha256sum $release | trunc 12 | printf "upcard-%s") }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- merge (include "upcard.metadata" (list $ "dashboard") | fromYaml) (pick . "labels") | toYaml | nindent 2 }}
data:
  {{ $dashboard.uid }}.json: {{ toJson $dashboard | quote }}
{{- end }}
{{- end }}
