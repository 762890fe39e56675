<?xml version="1.0" encoding="utf-8"?>
<openbox_config xmlns="http://openbox.org/3.4/rc">
 <desktops><number>1</number></desktops>
 <theme><animateIconify>no</animateIconify></theme>
 <mouse/>
 <keyboard/>
</openbox_config>
