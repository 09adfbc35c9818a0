package config

import v1 "nova.home.arpa/nova/api/v1"

func (c *Compiled) judgeCameras() {
	for _, declared := range c.Spec.Cameras {
		verdict := c.judge(v1.KindCamera, &declared, "Showing")
		if c.SendsToken(declared.Spec) {
			Fail(verdict, "SecretRefused", "spec.rtsp.passwordSecretRef names Home Assistant's token, which no camera is sent; give the password a Secret of its own")
		}
		c.requireZone(verdict, "spec.zone", declared.Spec.Zone)
	}
}

// SendsToken reports whether a camera names Home Assistant's token as its password.
func (c *Compiled) SendsToken(camera v1.CameraSpec) bool {
	return camera.RTSP != nil && camera.RTSP.PasswordSecretRef != nil &&
		camera.RTSP.PasswordSecretRef.Path() == c.Spec.Household.Spec.HomeAssistant.TokenSecretRef.Path()
}
