<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="hill" tilewidth="48" tileheight="48" tilecount="1" columns="1">
 <tileoffset x="-16" y="0"/>
 <image source="hill.png" width="48" height="48"/>
</tileset>
