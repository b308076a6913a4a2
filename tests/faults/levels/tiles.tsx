<?xml version="1.0" encoding="UTF-8"?>
<tileset name="tiles" tilewidth="16" tileheight="16" tilecount="4" columns="2" objectalignment="center">
 <tile id="0"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="1"><objectgroup><object id="1" x="2" y="2" width="12" height="6" rotation="10"/></objectgroup></tile>
</tileset>
