- selector: nova.channel.v1.ChannelService.TestChannel
  post: /api/v1/channels/test
  body: "*"
