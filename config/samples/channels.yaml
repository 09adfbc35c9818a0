# The owner's phone, a Telegram bot, and a feed of which they are told.
apiVersion: nova.home.arpa/v1
kind: Channel
metadata: {name: phones}
spec:
  homeAssistant: {}
  people:
    - {person: owner, account: notify.mobile_app_pixel}
---
apiVersion: nova.home.arpa/v1
kind: Channel
metadata: {name: telegram}
spec:
  telegram:
    tokenSecretRef: {name: telegram, key: token}
  people:
    - {person: owner, account: "123456789"}
---
apiVersion: nova.home.arpa/v1
kind: Monitor
metadata: {name: school}
spec:
  displayName: School news
  feed: {url: https://school.example/news.xml}
  every: 30m
