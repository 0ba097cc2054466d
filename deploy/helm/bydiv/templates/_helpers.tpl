{{/* Short enough for the longest suffix, and for what controllers append to it. */}}
{{- define "bydiv.name" -}}
{{ .Release.Name | trunc 38 | trimSuffix "-" }}
{{- end }}

{{- define "bydiv.address" -}}
{{ include "bydiv.name" . }}-coordinator:{{ .Values.coordinator.port }}
{{- end }}

{{/* Takes (list $ COMPONENT). */}}
{{- define "bydiv.labels" -}}
app.kubernetes.io/name: bydiv
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "bydiv.pod" -}}
# Kubernetes would add variables such as BYDIV_COORDINATOR_PORT, among bydiv's own.
enableServiceLinks: false
automountServiceAccountToken: false
# bydiv stops within 5 s of SIGTERM.
terminationGracePeriodSeconds: 20
imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- end }}

{{- define "bydiv.container" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
terminationMessagePolicy: FallbackToLogsOnError
{{- end }}

{{/* Takes (list $ OPTIONS), and gives items of `env`. */}}
{{- define "bydiv.variables" -}}
- {name: BYDIV_LOG_FORMAT, value: {{ (first .).Values.logFormat }}}
{{- range $name, $value := last . }}
- {name: {{ printf "BYDIV_%s" $name | upper | replace "-" "_" | quote }}, value: {{ quote $value }}}
{{- end }}
{{- end }}

{{/* Takes (list $ ROLE...), and gives the volumes that every pod has. */}}
{{- define "bydiv.volumes" -}}
- {name: tmp, emptyDir: {}}
- name: credentials
  secret:
    secretName: {{ (first .).Values.credentialsSecret | quote }}
    defaultMode: 288 # 0440
    items:
      {{- range rest . }}
      - {key: {{ . }}.credentials, path: {{ . }}.credentials}
      {{- end }}
{{- end }}

{{- define "bydiv.mounts" -}}
- {name: tmp, mountPath: /tmp}
- {name: credentials, mountPath: /srv/bydiv/credentials, readOnly: true}
{{- end }}

{{- define "bydiv.claim" -}}
accessModes: [{{ .accessMode }}]
resources: {requests: {storage: {{ .size }}}}
{{- with .className }}
storageClassName: {{ quote . }}
{{- end }}
{{- end }}
