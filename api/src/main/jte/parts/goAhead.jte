<details>
  <summary>Exceptions</summary>
  @template.parts.check(label = "I have checked, go ahead", name = "confirm")
</details>
