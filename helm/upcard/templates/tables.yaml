{{- /*
Named by its hash, so that a pod only ever sees the file that it began with. The files of pods that
still run stay in the release too, or Helm would delete them before those pods were replaced.
*/ -}}
{{- $current := include "upcard.tablesName" . }}
{{- $files := dict $current (dict "tables.toml" (include "upcard.tablesFile" . | trim | printf "%s\n")) }}
{{- $ours := include "upcard.name" (list . "tables") }}
{{- range (lookup "apps/v1" "ReplicaSet" .Release.Namespace "").items }}
{{- if .spec.replicas }}
{{- range .spec.template.spec.volumes }}
{{- $name := dig "configMap" "name" "" . }}
{{- if and (regexMatch (printf "^%s(-[0-9a-f]{10})?$" $ours) $name) (ne $name $current) }}
{{- with (lookup "v1" "ConfigMap" $.Release.Namespace $name).data }}{{ $_ := set $files $name . }}{{ end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- range $name, $data := $files }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "upcard.metadata" (list $ "tables") | fromYaml | merge (dict "name" $name) | toYaml | nindent 2 }}
data:
  {{- toYaml $data | nindent 2 }}
{{- end }}
