"""All of play that is not drawing or reading keys. A front end drives it through `controller.Controller`."""
