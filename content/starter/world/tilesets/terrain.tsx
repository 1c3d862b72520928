<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="terrain" tilewidth="16" tileheight="16" tilecount="160" columns="16">
 <image source="terrain.png" width="256" height="160"/>
 <tile id="64">
  <animation>
   <frame tileid="64" duration="260"/>
   <frame tileid="65" duration="260"/>
   <frame tileid="66" duration="260"/>
   <frame tileid="67" duration="260"/>
  </animation>
 </tile>
 <tile id="68">
  <animation>
   <frame tileid="68" duration="260"/>
   <frame tileid="69" duration="260"/>
   <frame tileid="70" duration="260"/>
   <frame tileid="71" duration="260"/>
  </animation>
 </tile>
 <tile id="72">
  <animation>
   <frame tileid="72" duration="260"/>
   <frame tileid="73" duration="260"/>
   <frame tileid="74" duration="260"/>
   <frame tileid="75" duration="260"/>
  </animation>
 </tile>
 <tile id="76">
  <animation>
   <frame tileid="76" duration="260"/>
   <frame tileid="77" duration="260"/>
   <frame tileid="78" duration="260"/>
   <frame tileid="79" duration="260"/>
  </animation>
 </tile>
 <tile id="80">
  <animation>
   <frame tileid="80" duration="260"/>
   <frame tileid="81" duration="260"/>
   <frame tileid="82" duration="260"/>
   <frame tileid="83" duration="260"/>
  </animation>
 </tile>
 <tile id="84">
  <animation>
   <frame tileid="84" duration="260"/>
   <frame tileid="85" duration="260"/>
   <frame tileid="86" duration="260"/>
   <frame tileid="87" duration="260"/>
  </animation>
 </tile>
 <tile id="88">
  <animation>
   <frame tileid="88" duration="260"/>
   <frame tileid="89" duration="260"/>
   <frame tileid="90" duration="260"/>
   <frame tileid="91" duration="260"/>
  </animation>
 </tile>
 <tile id="92">
  <animation>
   <frame tileid="92" duration="260"/>
   <frame tileid="93" duration="260"/>
   <frame tileid="94" duration="260"/>
   <frame tileid="95" duration="260"/>
  </animation>
 </tile>
 <tile id="96">
  <animation>
   <frame tileid="96" duration="260"/>
   <frame tileid="97" duration="260"/>
   <frame tileid="98" duration="260"/>
   <frame tileid="99" duration="260"/>
  </animation>
 </tile>
 <tile id="100">
  <animation>
   <frame tileid="100" duration="260"/>
   <frame tileid="101" duration="260"/>
   <frame tileid="102" duration="260"/>
   <frame tileid="103" duration="260"/>
  </animation>
 </tile>
 <tile id="104">
  <animation>
   <frame tileid="104" duration="260"/>
   <frame tileid="105" duration="260"/>
   <frame tileid="106" duration="260"/>
   <frame tileid="107" duration="260"/>
  </animation>
 </tile>
 <tile id="108">
  <animation>
   <frame tileid="108" duration="260"/>
   <frame tileid="109" duration="260"/>
   <frame tileid="110" duration="260"/>
   <frame tileid="111" duration="260"/>
  </animation>
 </tile>
 <tile id="112">
  <animation>
   <frame tileid="112" duration="260"/>
   <frame tileid="113" duration="260"/>
   <frame tileid="114" duration="260"/>
   <frame tileid="115" duration="260"/>
  </animation>
 </tile>
 <tile id="116">
  <animation>
   <frame tileid="116" duration="260"/>
   <frame tileid="117" duration="260"/>
   <frame tileid="118" duration="260"/>
   <frame tileid="119" duration="260"/>
  </animation>
 </tile>
 <tile id="120">
  <animation>
   <frame tileid="120" duration="260"/>
   <frame tileid="121" duration="260"/>
   <frame tileid="122" duration="260"/>
   <frame tileid="123" duration="260"/>
  </animation>
 </tile>
 <tile id="124">
  <animation>
   <frame tileid="124" duration="260"/>
   <frame tileid="125" duration="260"/>
   <frame tileid="126" duration="260"/>
   <frame tileid="127" duration="260"/>
  </animation>
 </tile>
 <tile id="128">
  <animation>
   <frame tileid="128" duration="260"/>
   <frame tileid="129" duration="260"/>
   <frame tileid="130" duration="260"/>
   <frame tileid="131" duration="260"/>
  </animation>
 </tile>
 <tile id="132">
  <animation>
   <frame tileid="132" duration="260"/>
   <frame tileid="133" duration="260"/>
   <frame tileid="134" duration="260"/>
   <frame tileid="135" duration="260"/>
  </animation>
 </tile>
 <tile id="136">
  <animation>
   <frame tileid="136" duration="260"/>
   <frame tileid="137" duration="260"/>
   <frame tileid="138" duration="260"/>
   <frame tileid="139" duration="260"/>
  </animation>
 </tile>
 <tile id="140">
  <animation>
   <frame tileid="140" duration="260"/>
   <frame tileid="141" duration="260"/>
   <frame tileid="142" duration="260"/>
   <frame tileid="143" duration="260"/>
  </animation>
 </tile>
 <tile id="151">
  <animation>
   <frame tileid="151" duration="500"/>
   <frame tileid="152" duration="500"/>
  </animation>
 </tile>
 <tile id="153">
  <animation>
   <frame tileid="153" duration="500"/>
   <frame tileid="154" duration="500"/>
  </animation>
 </tile>
 <tile id="155">
  <animation>
   <frame tileid="155" duration="280"/>
   <frame tileid="156" duration="280"/>
   <frame tileid="157" duration="280"/>
   <frame tileid="158" duration="280"/>
  </animation>
 </tile>
 <wangsets>
  <wangset name="Path" type="corner" tile="30">
   <wangcolor name="Path" color="#dcb679" tile="-1" probability="1"/>
   <wangtile tileid="16" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="17" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="18" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="19" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="20" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="21" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="22" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="23" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="24" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="25" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="26" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="27" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="28" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="29" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="30" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="31" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="Meadow" type="corner" tile="46">
   <wangcolor name="Meadow" color="#45823f" tile="-1" probability="1"/>
   <wangtile tileid="32" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="33" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="34" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="35" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="36" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="37" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="38" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="39" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="40" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="41" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="42" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="43" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="44" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="45" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="46" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="47" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="Cobbles" type="corner" tile="62">
   <wangcolor name="Cobbles" color="#c5bcae" tile="-1" probability="1"/>
   <wangtile tileid="48" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="49" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="50" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="51" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="52" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="53" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="54" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="55" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="56" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="57" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="58" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="59" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="60" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="61" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="62" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="63" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="Water" type="corner" tile="120">
   <wangcolor name="Water" color="#4a9bd4" tile="-1" probability="1"/>
   <wangtile tileid="64" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="68" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="72" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="76" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="80" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="84" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="88" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="92" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="96" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="100" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="104" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="108" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="112" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="116" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="120" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="124" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="128" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="132" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="136" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="140" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
 </wangsets>
</tileset>
