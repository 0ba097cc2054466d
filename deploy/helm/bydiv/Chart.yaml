apiVersion: v2
name: bydiv
description: A coordinator and GPU workers that find factors of Mersenne numbers
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
