<?xml version="1.0" encoding="utf-8"?>
<PokerTH>
 <Configuration>
  <ConfigRevision value="104"/>
  <LogOnOff value="0"/>
  <DisableSplashScreenOnStartup value="1"/>
  <PlaySoundEffects value="0"/>
  <PlayGameActions value="0"/>
  <ShowGameSettingsDialogOnNewGame value="0"/>
  <ShowCardsChanceMonitor value="0"/>
  <!-- The classic computer players. Versions 1.1.2 and 2.0.6 have no others. -->
  <EngineVersion value="0"/>
  <NumberOfPlayers value="$players"/>
  <StartCash value="$start_cash"/>
  <FirstSmallBlind value="$small_blind"/>
  <RaiseSmallBlindEveryHands value="$double_blinds_every"/>
  <GameSpeed value="$speed"/>
  <PauseBetweenHands value="$pause_between_hands"/>
  <ShowFlipCardsAnimation value="$animations"/>
  <ShowFadeOutCardsAnimation value="$animations"/>
  <AccidentallyCallBlocker value="$call_blocker"/>
  <AlternateFKeysUserActionMode value="$reversed_keys"/>
  <CurrentCardDeckStyle value="$deck"/>
  <CurrentGameTableStyle value="$table"/>
  <FlipsideOwn value="$own_card_back"/>
  <FlipsideOwnFile value="$card_back"/>
  <ShowPotPercentButtons value="$pot_buttons"/>
  <Language value="$language"/>
  <GameTableWidthSave value="$width"/>
  <GameTableHeightSave value="$height"/>
  <!-- No warning about an outdated or incomplete table style (5, 7, 8) or deck (9 to 11). -->
  <IfInfoMessageShowList type="list" value="Msg">
   <Msg value="0,5"/>
   <Msg value="0,7"/>
   <Msg value="0,8"/>
   <Msg value="0,9"/>
   <Msg value="0,10"/>
   <Msg value="0,11"/>
  </IfInfoMessageShowList>
 </Configuration>
</PokerTH>
