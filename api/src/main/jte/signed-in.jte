@param String next
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="refresh" content="0; url=${next}">
  <title>Signed in · Shortlist</title>
  <link rel="icon" href="data:,">
</head>
<body><p>You are signed in. <a href="${next}">Continue</a></p></body>
</html>
