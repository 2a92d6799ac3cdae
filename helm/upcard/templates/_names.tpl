{{/* A template that takes a component is called with (list $ "wallet"). */}}

{{/*
A Service's name starts with a letter and has no dot, unlike a release's. It is also short enough for
the longest CronJob's name to stay within its 52 characters. A name that had to change ends in a hash.
*/}}
{{- define "upcard.fullname" -}}
{{- $name := contains "upcard" .Release.Name | ternary .Release.Name (printf "%s-upcard" .Release.Name) -}}
{{- $valid := regexReplaceAll "^([0-9])" (replace "." "-" $name) "upcard-${1}" -}}
{{- if or (gt (len $name) 40) (ne $valid $name) -}}
{{- $name = printf "%s-%s" (trunc 33 $valid | trimSuffix "-") (sha256sum $name | trunc 6) -}}
{{- end -}}
{{- $name -}}
{{- end }}

{{- define "upcard.name" -}}
{{ include "upcard.fullname" (first .) }}-{{ last . }}
{{- end }}

{{- define "upcard.releaseSelector" -}}
app.kubernetes.io/name: upcard
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "upcard.selector" -}}
{{ include "upcard.releaseSelector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "upcard.metadata" -}}
{{- $root := first . -}}
name: {{ include "upcard.name" . }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "upcard.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
  helm.sh/chart: {{ printf "%s-%s" $root.Chart.Name $root.Chart.Version | replace "+" "_" }}
{{- end }}

{{/* The components that answer HTTP, as words. */}}
{{- define "upcard.services" -}}
{{ if dig "enabled" true .Values.wallet }}wallet {{ end }}game history{{ if .Values.sim.enabled }} sim{{ end }}
{{- end }}

{{/* The components that have a Deployment now, as a JSON list. */}}
{{- define "upcard.running" -}}
{{- $components := include "upcard.services" . | splitList " " -}}
{{- if .Values.sim.enabled }}{{ $components = append $components "worker" }}{{ end -}}
{{- .Values.maintenance | ternary list $components | toJson -}}
{{- end }}

{{- define "upcard.url" -}}
http://{{ include "upcard.name" . }}:8080
{{- end }}

{{/* Narrows a query to this release. It replaces job=~"upcard-.+" in the alerts and the dashboard. */}}
{{- define "upcard.series" -}}
namespace="{{ .Release.Namespace }}",job=~"{{ include "upcard.fullname" . }}-(wallet|game|history|sim)"
{{- end }}
