@param String meaning
<details>
  <summary>Exceptions</summary>
  @template.parts.check(label = "I have checked, go ahead", name = "confirm")
  <p class="muted"><small>${meaning}</small></p>
</details>
