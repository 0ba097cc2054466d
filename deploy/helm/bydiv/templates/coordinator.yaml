{{- $name := include "bydiv.name" . }}
{{- $labels := include "bydiv.labels" (list . "coordinator") }}
{{- $values := .Values.coordinator }}
{{- if and $values.restoreFrom (not .Values.backup.enabled) }}
{{- fail "coordinator.restoreFrom reads the backup volume, so it needs backup.enabled" }}
{{- end }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-coordinator
  labels: {{- $labels | nindent 4 }}
spec:
  type: {{ $values.serviceType }}
  selector: {{- $labels | nindent 4 }}
  ports:
    - {name: grpc, port: {{ $values.port }}, targetPort: grpc}
    {{- if .Values.metrics.enabled }}
    - {name: https, port: {{ .Values.metrics.port }}, targetPort: https}
    {{- end }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}-coordinator
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: 1 # a database has one coordinator
  # With the default, a pod that is not ready is never replaced: not by a restore either.
  podManagementPolicy: Parallel
  serviceName: {{ $name }}-coordinator
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      {{- include "bydiv.pod" . | nindent 6 }}
      nodeSelector: {{ toJson $values.nodeSelector }}
      tolerations: {{ toJson $values.tolerations }}
      {{- with $values.restoreFrom }}
      initContainers:
        - name: restore
          image: {{ quote $values.image }}
          {{- include "bydiv.container" $ | nindent 10 }}
          command:
            - sh
            - -ec
            - |
              cd /srv/bydiv
              [ -e "data/restored-$1" ] || bydiv backup "data/restored-$1" --db "backups/$1"
            - restore
            - {{ quote . }}
          env: {{- include "bydiv.variables" (list $ dict) | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: data, mountPath: /srv/bydiv/data}
            - {name: backups, mountPath: /srv/bydiv/backups}
      {{- end }}
      containers:
        - name: coordinator
          image: {{ quote $values.image }}
          {{- include "bydiv.container" . | nindent 10 }}
          command:
            - bydiv
            - coordinator
            - --db=/srv/bydiv/data/{{ $values.restoreFrom | empty | ternary "bydiv.db" (print "restored-" $values.restoreFrom) }}
            - --listen=0.0.0.0:{{ $values.port }}
            - --credentials=/srv/bydiv/credentials/coordinator.credentials
            {{- if .Values.metrics.enabled }}
            - --http=0.0.0.0:{{ .Values.metrics.port }}
            {{- end }}
          env:
            # For the probes, and for `kubectl exec ... -- bydiv submit`.
            - {name: BYDIV_COORDINATOR, value: "127.0.0.1:{{ $values.port }}"}
            - {name: BYDIV_CREDENTIALS, value: /srv/bydiv/credentials/operator.credentials}
            {{- include "bydiv.variables" (list . $values.options) | nindent 12 }}
          ports:
            - {name: grpc, containerPort: {{ $values.port }}}
            {{- if .Values.metrics.enabled }}
            - {name: https, containerPort: {{ .Values.metrics.port }}}
            {{- end }}
          # The gRPC probes of Kubernetes cannot speak TLS.
          {{- $probe := "exec: {command: [bydiv, status, --show, events]}, timeoutSeconds: 10" }}
          # Recovering or migrating a large database may take minutes.
          startupProbe: { {{- $probe }}, periodSeconds: 5, failureThreshold: 360}
          readinessProbe: { {{- $probe }}, periodSeconds: 15, failureThreshold: 3}
          livenessProbe: { {{- $probe }}, periodSeconds: 30, failureThreshold: 6}
          resources: {{ toJson $values.resources }}
          volumeMounts:
            {{- include "bydiv.mounts" . | nindent 12 }}
            - {name: data, mountPath: /srv/bydiv/data}
      volumes:
        {{- include "bydiv.volumes" (list . "coordinator" "operator") | nindent 8 }}
        {{- if $values.restoreFrom }}
        - {name: backups, persistentVolumeClaim: {claimName: {{ $name }}-backups}}
        {{- end }}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {{- include "bydiv.claim" $values.storage | nindent 8 }}
